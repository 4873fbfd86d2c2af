"""Ways to spoil something that was sound."""

import copy
import io
import math
import re
import zipfile

NUMBERS = 0, 1, -1, 2, 0.5, 7, 1000, 10**6, 2**31, 2**63, 10**400, 1e-320, 1e300, math.inf, math.nan
VALUES = *NUMBERS, -1e300, None, True, False, "", "x", "dose", "a<b\n", "y ~", [], {}, [[]], {"": 1}


def damaged_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at, size = rng.randrange(len(data) or 1), rng.choice([1, 2, 4, 64])
        new = rng.choice([rng.randbytes(size), b"\xff" * size, b"\0" * size, b"\x7f"])
        match rng.randrange(12):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + size]
            case 2:
                data[at:at] = data[at : at + size]
            case _:
                data[at : at + len(new)] = new
    return bytes(data)


def damaged_markup(data, rng):
    """Still well formed, mostly, so that the damage gets past the parser."""
    pattern, others = rng.choice(
        [
            (rb"\d+", [str(number).encode() for number in NUMBERS]),
            (rb'(?<==")[^"]*', [b"", b"A1", b"XFD1048576", b"A1:A99999", b"s", b"e", b"b", b"d"]),
            (rb"<[^<>]*/>|(?<=>)[^<>]+", [b"", b"#N/A", b"1e999"]),
        ]
    )
    if not (found := list(re.finditer(pattern, data))):
        return damaged_bytes(data, rng)
    start, end = rng.choice(found).span()
    return data[:start] + rng.choice(others) + data[end:]


def damaged_values(whole, rng):
    """Nested lists and dicts, with a few values replaced, swapped or dropped."""
    whole = copy.deepcopy(whole)
    for _ in range(rng.choice([1, 1, 2, 4])):
        if places := list(_places(whole, rng)):
            (holder, key), (other, its_key) = rng.choice(places), rng.choice(places)
            if rng.random() < 0.1:
                del holder[key]
            else:
                alike = [v for v in VALUES if _kind(v) is _kind(holder[key])]
                new = rng.choice(rng.choice([VALUES, alike or VALUES, [other[its_key]]]))
                holder[key] = copy.deepcopy(new)
    return whole


def with_member(archive, rng, damage, among=""):
    """A zip archive that is whole, around one member that is not."""
    with zipfile.ZipFile(io.BytesIO(archive)) as old:
        members = {name: old.read(name) for name in old.namelist()}
    name = rng.choice([name for name in members if re.search(among, name)])
    members[name] = damage(members[name], rng)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        for name, content in members.items():
            new.writestr(name, content)
    return packed.getvalue()


def _kind(value):
    return float if type(value) is int else type(value)


def _places(holder, rng):
    """Of a long list, only a few, or they would crowd out the rest."""
    keys = list(holder) if isinstance(holder, dict) else range(len(holder))
    for key in rng.sample(keys, 3) if isinstance(holder, list) and len(keys) > 6 else keys:
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key], rng)
