"""The peer of `hilum bench --decoding`: a DICOM file's bytes to a model's input, with pydicom.

Reads one JSON request a line, and answers with its milliseconds. The first request for a syntax tries
each installed codec, and the fastest is used from then on. The window goes through a table, which is
several times faster than pydicom's `apply_voi_lut` on every pixel.
"""

import io
import sys
from pathlib import Path

import numpy as np
import pydicom
from PIL import Image
from pydicom.pixels import apply_modality_lut, apply_voi_lut, get_decoder, pixel_array
from rounds import serve, timed


def decode(file, size, codec):
    dataset = pydicom.dcmread(io.BytesIO(file))
    cells = pixel_array(dataset, decoding_plugin=codec)
    top = 2**dataset.BitsStored - 1
    table = apply_voi_lut(apply_modality_lut(np.arange(top + 1), dataset), dataset) * (255 / top)
    grey = table.round().astype(np.uint8)[cells]
    np.asarray(Image.fromarray(grey).resize((size, size), Image.LANCZOS))


def fastest(file, size):
    decoder = get_decoder(pydicom.dcmread(io.BytesIO(file)).file_meta.TransferSyntaxUID)
    times = {}
    for codec in decoder.available_plugins or [""]:
        try:
            times[codec] = min(timed(decode, file, size, codec) for _ in range(2))
        except RuntimeError:  # Not every codec takes every depth.
            continue
    return min(times, key=times.get)


codecs = {}


def answer(request):
    name, size, file = request["name"], request["size"], Path(request["path"]).read_bytes()
    if name not in codecs:
        codecs[name] = fastest(file, size)
        print(f"pydicom decodes {name} with {codecs[name] or 'NumPy'}.", file=sys.stderr)
    return [timed(decode, file, size, codecs[name])]


serve(f"pydicom {pydicom.__version__}, with its fastest codec for each syntax", answer)
