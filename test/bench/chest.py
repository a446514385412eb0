"""A Hilum pack of one trunk, as timm's network, for the peers of RISE and fine-tuning.

In the peers' favour, its last layer is the mean of the members', and the graph network is left out.
"""

import json
from pathlib import Path

import timm
import torch
from rounds import DEVICE
from safetensors.torch import load_file

SIZE, CROP = 320, 288


def load(folder):
    """Gives the network, and the pack's findings."""
    manifest = json.loads(Path(folder, "pack.json").read_text())
    [trunk] = manifest["trunks"]
    weights = load_file(Path(folder, trunk["file"]))
    heads = load_file(Path(folder, manifest["weights"]["heads"]["file"]))
    name = trunk["architecture"].replace("xception", "legacy_xception")
    network = timm.create_model(name, in_chans=1, num_classes=len(manifest["findings"]))
    for part in ("weight", "bias"):
        own = [values for key, values in heads.items() if key.endswith(part)]
        weights[f"{network.default_cfg['classifier']}.{part}"] = torch.stack(own).mean(0)
    network.load_state_dict({key: weights.get(key, value) for key, value in network.state_dict().items()})
    return network.eval().to(DEVICE, memory_format=torch.channels_last), manifest["findings"]


def standardised(squares):
    images = squares.to(DEVICE)[:, None].float()
    deviation, mean = torch.std_mean(images, (2, 3), keepdim=True)
    return ((images - mean) / deviation).contiguous(memory_format=torch.channels_last)


def pooled(network, images):
    """The features of five windows of one pass, averaged, since the last layer is linear."""
    cells = network.forward_features(images)
    windows = [(0, 0, 9), (0, 1, 9), (1, 0, 9), (1, 1, 9), (1, 1, 8)]
    return torch.stack([cells[:, :, y : y + side, x : x + side].mean((2, 3)) for y, x, side in windows]).mean(0)
