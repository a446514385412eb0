"""What every peer of `hilum bench` shares. A peer is called with its threads and its device, cpu or cuda."""

import json
import sys
import time

THREADS, DEVICE = int(sys.argv[1]), sys.argv[2]


def start_torch():
    """Sets PyTorch up as its users would, and names it and its device."""
    import torch

    torch.set_num_threads(THREADS)
    torch.backends.cudnn.benchmark = True
    return f"PyTorch {torch.__version__} on {torch.cuda.get_device_name() if DEVICE == 'cuda' else 'the CPU'}"


def timed(work, *arguments):
    """Milliseconds, until the card too has finished."""
    start = time.perf_counter()
    work(*arguments)
    if DEVICE == "cuda":
        sys.modules["torch"].cuda.synchronize()
    return 1000 * (time.perf_counter() - start)


def serve(version, answer):
    """Says its version, then answers one JSON request a line."""
    print(json.dumps(version), flush=True)
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
