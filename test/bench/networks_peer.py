"""The peer of `hilum bench --networks`: a pass and a training step of timm's networks.

Weights are random, which changes no timing.
"""

from functools import lru_cache

import timm
import torch
from rounds import DEVICE, serve, start_torch, timed

CROP = 288


def noise(*shape):
    return torch.randn(*shape, device=DEVICE).contiguous(memory_format=torch.channels_last)


@lru_cache(maxsize=2)
def one_pass(name, channels, size):
    model = timm.create_model(name, num_classes=0, in_chans=channels)
    model.eval().to(DEVICE, memory_format=torch.channels_last)
    image = noise(1, channels, size, size)
    return torch.inference_mode()(lambda: model(image))


@lru_cache(maxsize=1)
def training_step(name, batch, *frozen):
    """AdamW, fused. Frozen layers keep their running statistics, and the rest use the batch's."""
    model = timm.create_model(name, num_classes=14, in_chans=1).train().to(DEVICE, memory_format=torch.channels_last)
    for layer in frozen:
        model.get_submodule(layer).eval().requires_grad_(False)
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=1e-4, fused=True)
    images, labels = noise(batch, 1, CROP, CROP), torch.rand(batch, 14, device=DEVICE)

    def step():
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(model(images), labels).backward()
        optimiser.step()

    return step


def answer(request):
    if "pass" in request:
        run = one_pass(request["model"], request["channels"], request["size"])
        return [timed(run) for _ in range(request["pass"])]
    step = training_step(request["model"], request["batch"], *request["frozen"])
    return [timed(step) for _ in range(request["steps"])]


serve(start_torch(), answer)
