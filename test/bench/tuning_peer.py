"""The peer of `hilum bench --finetune`, in three forms. All start from the pack's weights, on Hilum's split.

`plain` trains the whole network with AdamW, until the held-out patients' mean AUC reaches the target or the epochs
end. The others have Hilum's shortcuts: `heads` fits last layers on cached features, and `scanner` makes a match and
scores what Hilum scores. In their favour, none starts Python, checks a picture, calibrates, draws an interval or
writes a pack, and of the plain form's looks at the held-out patients only one is timed.
"""

import copy
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from chest import CROP, SIZE, load, pooled, standardised
from pictures import square
from rounds import DEVICE, THREADS, serve, start_torch
from sklearn.metrics import roc_auc_score
from torch.nn.functional import binary_cross_entropy_with_logits

# A usual rate for going on from trained weights.
BATCH, RATE = 16, 1e-4
# The plain form looks at the held-out patients after so many steps, or ten times an epoch if that is less often.
STEPS_A_LOOK, LOOKS_AN_EPOCH = 10, 10
ENOUGH_PATIENTS = 5
SAMPLE, SITE_SHARE = 64, 0.7
AT_ONCE = 64 if DEVICE == "cuda" else 4


class Site:
    def __init__(self, request, findings):
        cases = request["cases"]
        columns = [request["findings"].index(finding["name"]) for finding in findings]
        self.labels = torch.tensor([case["labels"] for case in cases]).float()[:, columns]
        self.patients = np.array([case["patient"] for case in cases])
        roles = np.array([case["role"] for case in cases])
        self.training, self.held_out = np.flatnonzero(roles == "training"), np.flatnonzero(roles == "comparison")
        self.calibration = np.flatnonzero(roles == "calibration")
        with ThreadPoolExecutor(THREADS) as decoders:
            self.squares = torch.from_numpy(np.stack(list(decoders.map(square, [case["image"] for case in cases]))))

    def auc(self, logits, rows):
        labels, patients = self.labels[rows].numpy().T, self.patients[rows]
        pairs = zip(labels, logits.detach().cpu().numpy().T)
        return np.mean([roc_auc_score(y, z) for y, z in pairs if len(set(patients[y == 1])) >= ENOUGH_PATIENTS])


@torch.no_grad()
def features(network, squares):
    return torch.cat([pooled(network.eval(), standardised(some)) for some in squares.split(AT_ONCE)])


def clock():
    if DEVICE == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter()


def plain(request, network, findings):
    start, curve = clock(), []
    site = Site(request, findings)
    optimiser = torch.optim.AdamW(network.parameters(), RATE, fused=True)
    looks = min(-(-len(site.training) // (STEPS_A_LOOK * BATCH)), LOOKS_AN_EPOCH)
    for _ in range(request["epochs"]):
        for part in torch.from_numpy(site.training)[torch.randperm(len(site.training))].chunk(looks):
            for rows in part.tensor_split(-(-len(part) // BATCH)):
                y, x = torch.randint(SIZE - CROP + 1, (2,))
                crops = standardised(site.squares[rows])[:, :, y : y + CROP, x : x + CROP]
                optimiser.zero_grad()
                logits = network.train()(crops.contiguous(memory_format=torch.channels_last))
                binary_cross_entropy_with_logits(logits, site.labels[rows].to(DEVICE)).backward()
                optimiser.step()
            trained = clock()
            auc = site.auc(network.get_classifier()(features(network, site.squares[site.held_out])), site.held_out)
            curve.append({"seconds": clock() - start, "auc": auc})
            start += clock() - trained
            if auc >= request["target"]:
                return curve
    return curve


def refit(site, network, cached):
    """The most probable change of the last layer, under a normal prior."""
    training = cached[site.training]
    centred = (cached - training.mean(0)) / training.var(0).sum().sqrt()
    before = network.get_classifier()(cached).detach()
    change = torch.zeros(cached.shape[1] + 1, before.shape[1], device=DEVICE, requires_grad=True)
    optimiser = torch.optim.LBFGS([change], max_iter=40, line_search_fn="strong_wolfe")

    def logits(rows):
        return before[rows] + centred[rows] @ change[1:] + 3 * change[0]

    def loss():
        optimiser.zero_grad()
        labels = site.labels[site.training].to(DEVICE)
        fit = binary_cross_entropy_with_logits(logits(site.training), labels, reduction="sum")
        (total := fit + change.square().sum() / 2).backward()
        return total

    optimiser.step(loss)
    return site.auc(logits(site.held_out), site.held_out)


@torch.no_grad()
def match(site, network, usual_levels, witnesses):
    sample = site.squares[np.random.default_rng(0).choice(site.calibration, SAMPLE)]
    counts = np.bincount(sample.numpy().ravel(), minlength=256)
    ranks = (counts.cumsum() - counts / 2) / counts.sum()
    tones = np.interp(ranks, np.linspace(0, 1, len(usual_levels)), usual_levels).round().astype(np.uint8)
    matched = copy.deepcopy(network)
    torch.optim.swa_utils.update_bn(map(standardised, torch.from_numpy(tones[sample]).split(BATCH)), matched)
    for new, old in zip(matched.buffers(), network.buffers()):
        if new.is_floating_point():
            new.lerp_(old, 1 - SITE_SHARE)
    scored = site.squares[np.r_[site.held_out, site.calibration, site.training[:witnesses]]]
    logits = matched.get_classifier()(features(matched, torch.from_numpy(tones[scored])))
    return site.auc(logits[: len(site.held_out)], site.held_out)


def shortcuts(request, network, findings):
    """Screening would have left the features, but not the pixels that a match needs."""
    start = clock()
    site = Site(request, findings)
    read = clock()
    heads = request["form"] == "heads"
    cached = features(network, site.squares if heads else site.squares[np.r_[site.calibration, site.held_out]])
    scored = clock()
    if heads:
        return {"auc": refit(site, network, cached), "seconds": clock() - start, "screened": clock() - scored}
    auc = match(site, network, request["usualLevels"], request["witnesses"])
    return {"auc": auc, "seconds": clock() - start, "screened": clock() - start - (scored - read)}


def answer(request):
    torch.manual_seed(0)
    return (plain if request["form"] == "plain" else shortcuts)(request, *load(request["pack"]))


serve(start_torch(), answer)
