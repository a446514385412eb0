"""The peer of `hilum bench`: the paper's screening as a competent PyTorch user would write it.

Reads one JSON request a line, and answers with the milliseconds of each item. Weights are random,
which changes no timing. The graph network is left out, in the peer's favour.
"""

import json
import sys
import time

import numpy as np
import pydicom
import timm
import torch
from PIL import Image
from pydicom.misc import is_dicom
from pydicom.pixels import apply_modality_lut, apply_voi_lut

SIZE, CROP, MEMBERS = 320, 288, 8
CORNERS = [(0, 0), (0, 32), (32, 0), (32, 32), (16, 16)]
MEAN = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
DEVIATION = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)

torch.set_num_threads(int(sys.argv[1]))
members = [
    timm.create_model("resnet18", num_classes=14).eval().to(memory_format=torch.channels_last)
    for _ in range(MEMBERS)
]


def grey(path):
    if not is_dicom(path):
        return np.asarray(Image.open(path).convert("L"), dtype=np.float32)
    dataset = pydicom.dcmread(path)
    pixels = apply_voi_lut(apply_modality_lut(dataset.pixel_array, dataset), dataset).astype(np.float32)
    return -pixels if dataset.PhotometricInterpretation == "MONOCHROME1" else pixels


def study(path):
    small = torch.from_numpy(np.array(Image.fromarray(grey(path)).resize((SIZE, SIZE), Image.BILINEAR)))
    image = ((small - small.min()) / (small.max() - small.min()) - MEAN) / DEVIATION
    crops = torch.stack([image[:, y : y + CROP, x : x + CROP] for y, x in CORNERS])
    crops = crops.contiguous(memory_format=torch.channels_last)
    return torch.cat([member(crops) for member in members]).sigmoid().mean(0)


def timed(work, item):
    start = time.perf_counter()
    work(item)
    return 1000 * (time.perf_counter() - start)


print(json.dumps(torch.__version__), flush=True)
with torch.inference_mode():
    noise = torch.randn(1, 3, SIZE, SIZE).contiguous(memory_format=torch.channels_last)
    for line in sys.stdin:
        request = json.loads(line)
        if "pass" in request:
            times = [timed(members[0], noise) for _ in range(request["pass"])]
        else:
            times = [timed(study, path) for path in request["studies"]]
        print(json.dumps(times), flush=True)
