"""From a file to a network's input, for the peers of `hilum bench`."""

import numpy as np
import pydicom
from PIL import Image
from pydicom.misc import is_dicom
from pydicom.pixels import apply_modality_lut, apply_voi_lut, pixel_array

SIZE = 320


def grey(path):
    if not is_dicom(path):
        return Image.open(path).convert("L")
    dataset = pydicom.dcmread(path)
    # pydicom would try GDCM first, which is several times slower on baseline JPEG.
    baseline = dataset.file_meta.TransferSyntaxUID == pydicom.uid.JPEGBaseline8Bit
    cells = pixel_array(dataset, decoding_plugin="pillow" if baseline else "")
    levels = np.arange(2**dataset.BitsStored) + (cells.min() if dataset.PixelRepresentation else 0)
    table = apply_voi_lut(apply_modality_lut(levels, dataset), dataset)
    table = table * (-1.0 if dataset.PhotometricInterpretation == "MONOCHROME1" else 1.0)
    table = ((table - table.min()) * 255 / np.ptp(table)).round().astype(np.uint8)
    if np.array_equal(table, levels):
        return Image.fromarray(cells.astype(np.uint8, copy=False))
    return Image.fromarray(np.roll(table, levels[0])[cells])


def square(path):
    return np.array(grey(path).resize((SIZE, SIZE), Image.BILINEAR))
