"""The peer of `hilum bench --reports`: FastMPN with the max readout, written plainly in PyTorch.

Reads one JSON request a line: a batch size, tables' sizes, and reports as word IDs with labels. Answers with
the milliseconds a report of one pass of training. Tokenising and edge look-ups are left out, in its favour.
"""

import json
import sys
import time

import torch
import torch.nn.functional as F
from torch import nn

torch.set_num_threads(int(sys.argv[1]))


class FastMPN(nn.Module):
    def __init__(self, words, edges, dimensions, distance, classes):
        super().__init__()
        self.offsets = [offset for offset in range(-distance, distance + 1) if offset]
        self.distance = distance
        self.embeddings = nn.Embedding(words, dimensions)
        self.gates = nn.Embedding(words, 1)
        self.edges = nn.Embedding(edges, 1)
        self.heads = nn.ModuleList(nn.Linear(dimensions, count) for count in classes)

    def forward(self, words, edges, present):
        own = self.embeddings(words) * present
        padded = F.pad(own, (0, 0, self.distance, self.distance))
        weights = self.edges(edges)
        message = sum(
            weights[:, :, j] * padded[:, self.distance + offset :][:, : words.shape[1]]
            for j, offset in enumerate(self.offsets)
        )
        gate = self.gates(words).sigmoid()
        nodes = (1 - gate) * message + gate * own
        summary = F.dropout(nodes.masked_fill(~present, -1e4).max(1).values, 0.4)
        return [head(summary) for head in self.heads]


print(json.dumps(torch.__version__), flush=True)
model = None
for line in sys.stdin:
    request = json.loads(line)
    sizes, reports, size = request["sizes"], request["reports"], request["batch"]
    if model is None:
        model = FastMPN(**sizes)
        optimiser = torch.optim.Adam(model.parameters(), 0.005)
    batches = []
    for first in range(0, len(reports), size):
        some = reports[first : first + size]
        words = nn.utils.rnn.pad_sequence([torch.tensor(r["words"]) for r in some], True, -1)
        edges = torch.randint(sizes["edges"], (*words.shape, 2 * sizes["distance"]))
        batches.append((words.clamp(min=0), edges, (words >= 0)[..., None], torch.tensor([r["labels"] for r in some])))

    start = time.perf_counter()
    for words, edges, present, labels in batches:
        outputs = model(words, edges, present)
        loss = sum(F.cross_entropy(z, labels[:, i], ignore_index=-1, reduction="sum") for i, z in enumerate(outputs))
        optimiser.zero_grad()
        (loss / len(words)).backward()
        optimiser.step()
    print(json.dumps([1000 * (time.perf_counter() - start) / len(reports)]), flush=True)
