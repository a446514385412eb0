"""The peer of `hilum bench --reports`: FastMPN in PyTorch, from a JSON Lines file to codes or to weights.

`Plain` has padded batches, autograd through every node, and dense Adam. `Shortcuts` has no padding, embedding bags,
a gradient for only the winning nodes, and row-sparse Adam. Neither runs Hilum's review rules, or calibrates.

A request has `reports`, `out` and `shortcuts`, with a `pack` to code by or a `recipe` to train by. The answer is
its milliseconds. The plain model is slow, so it runs only its first batches, and the rest are extrapolated.
"""

import json
import re
import time
from collections import Counter
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from rounds import serve, start_torch, timed
from safetensors.torch import load_file, save_file
from torch import nn

FIELDS = ["site", "subsite", "laterality", "histology", "behavior", "grade"]
TOKEN = re.compile(r"[a-z][0-9](?![0-9])|[^\W\d_]+|[0-9]+")
CODING_BATCH = 32
PLAIN_BATCHES = 3


def word_of(token):
    return f"#{min(len(token), 4)}" if len(token) > 1 and token.isdigit() else token


class Numbers(dict):
    """Each token's ID."""

    def __init__(self, vocabulary):
        self.known = {word: index + 1 for index, word in enumerate(vocabulary)}

    def __missing__(self, token):
        self[token] = self.known.get(word_of(token), 0)
        return self[token]

    def of(self, tokens):
        return torch.from_numpy(np.fromiter(map(self.__getitem__, tokens), np.int64, len(tokens)))


def pair_key(a, b):
    return torch.minimum(a, b) << 32 | torch.maximum(a, b)


class FastMPN(nn.Module):
    def __init__(self, words, pairs, classes, dimensions, distance, readout, **_):
        super().__init__()
        self.distance, self.readout, self.classes = distance, readout, classes
        self.keys, self.order = pairs.sort()
        self.embeddings = nn.Parameter(torch.zeros(words, dimensions))
        self.gates = nn.Parameter(torch.zeros(words))
        self.edges = nn.Parameter(torch.full([2 * len(pairs) + 2], 1 / distance))
        self.heads = nn.Parameter(torch.zeros(sum(classes), dimensions))
        self.biases = nn.Parameter(torch.zeros(sum(classes)))
        self.beside_unknown = self.row_of(torch.arange(words))

    def row_of(self, keys):
        at = torch.searchsorted(self.keys, keys).clamp(max=len(self.keys) - 1)
        return torch.where(self.keys[at] == keys, 2 * self.order[at] + 2, 0)

    def windows(self, words):
        """[nodes, 2d + 1]: the words that each node hears, with -1 beyond the ends."""
        return F.pad(words, (self.distance,) * 2, value=-1).unfold(0, 2 * self.distance + 1, 1)

    def join(self, reports):
        """A batch as one text, with gaps between its reports."""
        return torch.cat([F.pad(words, (0, self.distance), value=-1) for words in reports])

    def pair_rows(self, words):
        """The row of each term's pair. A pair is looked up once, for both of its directions."""
        d = self.distance
        rows = torch.zeros(len(words), 2 * d + 1, dtype=torch.int32)
        for gap in range(1, d + 1):
            rows[:-gap, d + gap] = rows[gap:, d - gap] = self.row_of(pair_key(words[:-gap], words[gap:]))
        return rows

    def factors(self, heard, rows):
        d = self.distance
        own = heard[:, d : d + 1]
        gate = self.gates.index_select(0, own[:, 0].clamp(min=0)).sigmoid()[:, None]
        edges = self.edges.index_select(0, (rows + ((rows > 0) & (heard > own))).flatten()).view_as(rows)
        return torch.where(torch.arange(2 * d + 1) == d, gate, (1 - gate) * edges) * ((heard >= 0) & (own >= 0))

    def forward(self, reports, rows=None, dropout=0, word_dropout=0):
        words = self.join(reports)
        rows = self.pair_rows(words) if rows is None else torch.cat(rows)
        if word_dropout:
            words = words * ((torch.rand(len(words)) >= word_dropout) | (words < 0))
            heard, own = self.windows(words), words[:, None]
            rows = torch.where(heard * own == 0, self.beside_unknown[torch.maximum(heard, own)], rows)
        lengths = torch.tensor([len(each) + self.distance for each in reports])
        summary = F.dropout(self.summarise(words, rows, lengths), dropout, self.training)
        return F.linear(summary, self.heads, self.biases).split(self.classes, 1)


class Plain(FastMPN):
    def summarise(self, words, rows, lengths):
        def padded(flat, value):
            return nn.utils.rnn.pad_sequence(flat.split(lengths.tolist()), True, value)

        factors, words = padded(self.factors(self.windows(words), rows), 0), padded(words, -1)
        own = F.pad(F.embedding(words.clamp(min=0), self.embeddings), (0, 0, self.distance, self.distance))
        nodes = sum(factors[..., j, None] * own[:, j : j + words.shape[1]] for j in range(factors.shape[2]))
        if self.readout == "sum":
            return nodes.sum(1)
        return nodes.masked_fill(words[..., None] < 0, -1e4).max(1).values

    def optimisers(self, rate):
        return [torch.optim.Adam(self.parameters(), rate)]


class Shortcuts(FastMPN):
    def summarise(self, words, rows, lengths):
        heard, starts = self.windows(words), lengths.cumsum(0) - lengths
        if self.readout == "sum":
            return self.bag(words, self.factors(heard, rows), starts)
        with torch.no_grad():
            factors, present, table = self.factors(heard, rows), heard.clamp(min=0), self.embeddings.detach()
            # A report at a time stays in the cache.
            nodes = (
                F.embedding_bag(present[a:b], table, mode="sum", per_sample_weights=factors[a:b])
                for a, b in zip(starts.tolist(), (starts + lengths - self.distance).tolist())
            )
            if not self.training:
                return torch.stack([each.amax(0) for each in nodes])
            # Channels-last pooling is the vectorised way to an argmax.
            pooled = [F.adaptive_max_pool2d(each[None, None].permute(0, 3, 1, 2), 1, True)[1] for each in nodes]
        winners, node_of = (torch.cat(pooled).flatten(1) + starts[:, None]).unique(return_inverse=True)
        table, row_of = self.touched(present[winners])
        cells = row_of[node_of] * table.shape[1] + torch.arange(table.shape[1])[:, None]
        factors = self.factors(heard[winners], rows[winners]).index_select(0, node_of.flatten())
        return (table.flatten().gather(0, cells.flatten()).view_as(cells) * factors.view_as(cells)).sum(2)

    def bag(self, words, factors, starts):
        """Under the sum readout each word has one weight, from all the nodes that hear it."""
        places = self.windows(torch.arange(len(words))).clamp(min=0)
        weights = torch.zeros(len(words)).index_add(0, places.flatten(), factors.flatten())
        table, row_of = self.touched(words.clamp(min=0))
        return F.embedding_bag(row_of, table, starts, mode="sum", per_sample_weights=weights)

    def touched(self, words):
        different, row_of = words.unique(return_inverse=True)
        return F.embedding(different, self.embeddings, sparse=True), row_of

    def optimisers(self, rate):
        small = [self.gates, self.edges, self.heads, self.biases]
        return [torch.optim.SparseAdam([self.embeddings], rate), torch.optim.Adam(small, rate, fused=True)]


def run_batches(model, work, batches, length):
    """Returns the milliseconds of the batches that it left out, which are in proportion to their padded size."""
    count = PLAIN_BATCHES if isinstance(model, Plain) else len(batches)
    # The first allocates, so it is no guide to the rest.
    _, *times = [timed(work, batch) for batch in batches[:count]]
    if count >= len(batches):
        return 0
    sizes = [len(batch) * max(map(length, batch)) for batch in batches]
    return sum(times) * sum(sizes[count:]) / sum(sizes[1:count])


def in_batches(items, size):
    return [items[first : first + size] for first in range(0, len(items), size)]


def code(model, numbers, heads, reports, out):
    @torch.inference_mode()
    def code_batch(batch):
        logits = model([numbers.of(TOKEN.findall(report["text"].lower())) for report in batch])
        lines = [{"id": report.get("id")} for report in batch]
        for head, each in zip(heads, logits):
            confidences, best = (each / head.get("temperature", 1)).softmax(1).max(1)
            for line, confidence, index in zip(lines, confidences.tolist(), best.tolist()):
                line[head["name"]] = {"code": head["classes"][index], "confidence": confidence}
        file.writelines(json.dumps(line) + "\n" for line in lines)

    with open(Path(out, "codes.jsonl"), "w") as file:
        batches = in_batches(reports, CODING_BATCH)
        return run_batches(model.eval(), code_batch, batches, lambda report: len(report["text"]))


def load(kind, folder):
    pack = json.loads(Path(folder, "pack.json").read_text())
    weights = load_file(Path(folder, pack["weights"]["file"]))
    pairs = pair_key(*weights.pop("pairs").long().view(-1, 2).T)
    classes = [len(head["classes"]) for head in pack["heads"]]
    model = kind(len(pack["vocabulary"]) + 1, pairs, classes, **pack["architecture"])
    model.load_state_dict({**weights, "heads": weights["heads"].view_as(model.heads)})
    return model, Numbers(pack["vocabulary"]), pack["heads"]


def train(kind, recipe, reports, out):
    held = max(round(recipe["validationShare"] * len(reports)), 1)
    validation, reports = reports[:held], reports[held:]
    tokens = [TOKEN.findall(report["text"].lower()) for report in reports]
    counts = Counter(word for each in tokens for word in set(map(word_of, set(each))))
    numbers = Numbers(sorted(word for word, count in counts.items() if count >= recipe["patientsPerWord"]))
    texts = [numbers.of(each) for each in tokens]
    gaps = range(1, recipe["distance"] + 1)
    keys = torch.cat([pair_key(words[:-gap], words[gap:]) for words in texts for gap in gaps])
    pairs, uses = map(torch.from_numpy, np.unique(keys.numpy(), return_counts=True))
    heads = [{"name": name, "classes": sorted({r.get(name) for r in reports} - {None})} for name in FIELDS]
    heads = [head for head in heads if head["classes"]]
    labels = torch.tensor(
        [[h["classes"].index(r[h["name"]]) if r.get(h["name"]) else -1 for h in heads] for r in reports]
    )
    classes = [len(head["classes"]) for head in heads]
    model = kind(len(numbers.known) + 1, pairs[uses >= recipe["usesPerEdge"]], classes, **recipe)
    nn.init.normal_(model.embeddings, 0, recipe["spread"])
    rows = model.pair_rows(model.join(texts)).split([len(words) + model.distance for words in texts])

    orders = [torch.randperm(len(texts)).tolist() for _ in range(recipe["epochs"])]
    batches = [batch for order in orders for batch in in_batches(order, recipe["batch"])]
    optimisers = model.optimisers(recipe["rate"])
    cycles = [
        torch.optim.lr_scheduler.OneCycleLR(each, recipe["rate"], len(batches), cycle_momentum=False)
        for each in optimisers
    ]

    def step(batch):
        logits = model([texts[i] for i in batch], [rows[i] for i in batch], recipe["dropout"], recipe["wordDropout"])
        losses = (F.cross_entropy(z, y, ignore_index=-1, reduction="sum") for z, y in zip(logits, labels[batch].T))
        model.zero_grad()
        sum(losses).backward()
        for each in optimisers + cycles:
            each.step()

    left_out = run_batches(model, step, batches, lambda index: len(texts[index]))
    save_file(model.state_dict(), Path(out, "fastmpn.safetensors"))
    return left_out + code(model, numbers, heads, validation, out)


loaded = {}


def answer(request):
    start = time.perf_counter()
    kind = Shortcuts if request["shortcuts"] else Plain
    with open(request["reports"]) as file:
        reports = [json.loads(line) for line in file]
    if "recipe" in request:
        left_out = train(kind, request["recipe"], reports, request["out"])
    else:
        if kind not in loaded:
            loaded[kind] = load(kind, request["pack"])
        left_out = code(*loaded[kind], reports, request["out"])
    return [1000 * (time.perf_counter() - start) + left_out]


serve(start_torch(), answer)
