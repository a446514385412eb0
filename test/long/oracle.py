"""Independent answers for oracles.test.ts. Usage: oracle.py QUESTION PATH...; prints JSON."""

import json
import sys

import timm
import torch
from safetensors.torch import load_file


def logits(inputs, weights=None):
    if weights:
        model = timm.create_model("resnet18", num_classes=20)
        model.load_state_dict(load_file(weights))
    else:
        model = timm.create_model("resnet18.a1_in1k", pretrained=True)
    with torch.inference_mode():
        return model.eval()(load_file(inputs)["images"].permute(0, 3, 1, 2)).flatten().tolist()


def metrics(path):
    from sklearn.metrics import cohen_kappa_score, f1_score, roc_auc_score

    with open(path) as file:
        samples = json.load(file)
    return [
        [
            roc_auc_score(s["labels"], s["scores"]),
            cohen_kappa_score(s["labels"], s["others"]),
            *(f1_score(s["scores"], s["others"], average=average) for average in ("micro", "macro")),
        ]
        for s in samples
    ]


def png(source, target):
    import pydicom
    from PIL import Image

    Image.fromarray(pydicom.dcmread(source).pixel_array).save(target)


def pngs(*paths):
    for source, target in zip(paths[::2], paths[1::2]):
        png(source, target)


print(json.dumps({"logits": logits, "metrics": metrics, "pngs": pngs}[sys.argv[1]](*sys.argv[2:])))
