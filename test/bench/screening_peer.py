"""The peer of `hilum bench`: screening as a competent PyTorch user would write it, in two forms.

`plain` is the paper's eight networks on five crops. `shortcuts` has Hilum's: one grey trunk, five windows pooled
from one pass, and eight heads. Both decode on threads while the network runs, and take the files in batches.

Given a form and files, it screens them and ends. Otherwise it answers requests with the milliseconds a study.
Weights are random, which changes no timing. In its favour, it reads no weights, checks no picture, resizes
bilinearly, and averages where Hilum runs the graph network.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import timm
import torch
from pictures import square
from rounds import DEVICE, THREADS, serve, start_torch, timed

CROP, MEMBERS, FINDINGS = 288, 8, 14
BATCH = 32 if DEVICE == "cuda" else 4
CORNERS = [(0, 0), (0, 32), (32, 0), (32, 32), (16, 16)]
WINDOWS = [(0, 0, 9), (0, 1, 9), (1, 0, 9), (1, 1, 9), (1, 1, 8)]


def resnet(**options):
    return timm.create_model("resnet18", **options).eval().to(DEVICE, memory_format=torch.channels_last)


@cache
def plain():
    members = [resnet(num_classes=FINDINGS) for _ in range(MEMBERS)]

    def predict(images):
        crops = torch.cat([images[:, :, y : y + CROP, x : x + CROP] for y, x in CORNERS]).expand(-1, 3, -1, -1)
        crops = crops.contiguous(memory_format=torch.channels_last)
        return torch.cat([member(crops) for member in members]).view(-1, len(images), FINDINGS).transpose(0, 1)

    return predict


@cache
def shortcuts():
    trunk, heads = resnet(in_chans=1, num_classes=0), torch.nn.Linear(512, MEMBERS * FINDINGS, device=DEVICE)

    def predict(images):
        cells = trunk.forward_features(images.contiguous(memory_format=torch.channels_last))
        views = [cells[:, :, y : y + side, x : x + side].mean((2, 3)) for y, x, side in WINDOWS]
        return heads(torch.stack(views, 1)).view(len(images), -1, FINDINGS)

    return predict


FORMS = {"plain": plain, "shortcuts": shortcuts}
decoders = ThreadPoolExecutor(min(THREADS, 8))


@torch.inference_mode()
def screen(predict, paths):
    squares = decoders.map(square, paths) if len(paths) > 1 else map(square, paths)
    findings = []
    for first in range(0, len(paths), BATCH):
        batch = np.stack([next(squares) for _ in paths[first : first + BATCH]])
        images = torch.from_numpy(batch).to(DEVICE)[:, None].float()
        deviation, mean = torch.std_mean(images, (2, 3), keepdim=True)
        findings += predict((images - mean) / deviation).sigmoid().mean(1).tolist()
    return findings


def answer(request):
    predict = FORMS[request["form"]]()
    return [timed(screen, predict, paths) / len(paths) for paths in request["batches"]]


if len(sys.argv) > 3:
    torch.set_num_threads(THREADS)
    for path, findings in zip(sys.argv[4:], screen(FORMS[sys.argv[3]](), sys.argv[4:])):
        print(json.dumps({"file": path, "findings": findings}))
else:
    serve(start_torch(), answer)
