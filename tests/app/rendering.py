"""Reads figures with other programs than Qt."""

import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage
from scipy import ndimage

SVG = "{http://www.w3.org/2000/svg}"
RENDERERS = {
    "svg": ["rsvg-convert"],
    "pdf": ["pdftoppm", "-r", "96", "-png", "-singlefile", "-"],
}


def piped(command, content):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout


def as_array(image):
    """height × width × RGB"""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    shape = image.height(), image.width(), 4
    return np.frombuffer(image.constBits(), np.uint8).reshape(shape)[..., :3].copy()


def rendered(content, kind):
    return as_array(QImage.fromData(content if kind == "png" else piped(RENDERERS[kind], content)))


def text_of(content, kind):
    if kind == "pdf":
        return piped(["pdftotext", "-raw", "-", "-"], content).decode()
    return "".join(each.text or "" for each in ElementTree.fromstring(content).iter(f"{SVG}text"))


def mismatch(a, b):
    """The share of the ink that has nothing like it within three pixels in the other picture."""
    height, width = np.minimum(a.shape, b.shape)[:2]
    assert np.abs(np.subtract(a.shape, b.shape)).max() <= 1
    a, b = (each[:height, :width].astype(np.int16) for each in (a, b))
    unmatched = np.zeros((height, width), bool)
    for one, other in ((a, b), (b, a)):
        unmatched |= (one < ndimage.minimum_filter(other, (7, 7, 1)) - 80).any(axis=2)
    return unmatched.sum() / (np.minimum(a, b) < 175).any(axis=2).sum()
