"""The peer of `hilum bench --rise`, in two forms, with the pack's own weights.

`plain` is RISE as its paper gives it, over five literal crops. `shortcuts` has Hilum's: five windows of one pass,
masks in complementary pairs, and a regression on them. A request names how many masks a whole run has, and how
many of them to run; the answer is the seconds of a whole run, scaled from those, and the maps that they gave.
"""

from functools import cache

import torch
from chest import CROP, SIZE, load, pooled, standardised
from pictures import square
from rounds import DEVICE, serve, start_torch, timed
from torch.nn.functional import adaptive_avg_pool2d, interpolate

GRID, SIDE, RIDGE = 7, 16, 10
BATCH = 128 if DEVICE == "cuda" else 4
CELL = -(-SIZE // GRID)
CORNERS = [(0, 0), (0, 32), (32, 0), (32, 32), (16, 16)]


def draw(count):
    grids = (torch.rand(count, 1, GRID, GRID, device=DEVICE) < 0.5).float()
    large = interpolate(grids, (GRID + 1) * CELL, mode="bilinear")
    shifts = torch.randint(CELL, (count, 2)).tolist()
    return torch.stack([mask[:, y : y + SIZE, x : x + SIZE] for mask, (y, x) in zip(large, shifts)])


def coarse(masks):
    return adaptive_avg_pool2d(masks, SIDE).flatten(1)


def plain(network, probability, image, count):
    total = 0
    for _ in range(0, count, BATCH):
        masks = draw(BATCH)
        crops = torch.cat([(image * masks)[:, :, y : y + CROP, x : x + CROP] for y, x in CORNERS])
        logits = network(crops.contiguous(memory_format=torch.channels_last))
        total += probability(logits.view(len(CORNERS), BATCH, -1).mean(0)).T @ masks.flatten(1)
    return coarse(total.view(-1, 1, SIZE, SIZE))


@cache
def covariance():
    return coarse(draw(1000)).T.cov()


def shortcuts(network, probability, image, count):
    drawn, differences = [], []
    for _ in range(0, count, BATCH):
        masks = draw(BATCH // 2)
        images = (image * torch.cat([masks, 1 - masks])).contiguous(memory_format=torch.channels_last)
        shown, hidden = probability(network.get_classifier()(pooled(network, images))).chunk(2)
        drawn.append(coarse(masks) - 0.5)
        differences.append((shown - hidden) / 2)
    masks = torch.cat(drawn)
    normal = masks.T @ masks + RIDGE * torch.eye(SIDE**2, device=DEVICE)
    return (covariance() @ torch.linalg.solve(normal, masks.T @ torch.cat(differences))).T


@torch.inference_mode()
def answer(request):
    network, findings = load(request["pack"])
    slope, intercept, ceiling = (
        torch.tensor([finding["calibration"].get(part, 1) for finding in findings], device=DEVICE)
        for part in ("slope", "intercept", "ceiling")
    )

    def probability(logits):
        return 1 / (1 / ceiling + torch.exp(-slope * logits - intercept))

    form, made = {"plain": plain, "shortcuts": shortcuts}[request["form"]], []
    count = -(-request["sample"] // BATCH) * BATCH
    reading = timed(lambda: made.append(standardised(torch.from_numpy(square(request["file"]))[None])))
    form(network, probability, made[0], BATCH)
    masking = timed(lambda: made.append(form(network, probability, made[0], count)))
    return {"seconds": (reading + masking * request["masks"] / count) / 1000, "maps": made[1].tolist()}


serve(start_torch(), answer)
