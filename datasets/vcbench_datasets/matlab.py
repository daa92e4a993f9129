"""Read MATLAB files."""

from pathlib import Path
from typing import Any

from scipy.io import loadmat

from vcbench import InputError
from vcbench_datasets.downloads import missing


def read_variables(dataset: str, path: Path, *names: str) -> list[Any]:
    if not path.is_file():
        raise missing(dataset, path)
    try:
        content = loadmat(path, simplify_cells=True, variable_names=names)
        return [content[name] for name in names]
    except Exception as error:  # SciPy raises half a dozen types for a damaged file.
        raise InputError(
            f"{path} is damaged or is not the file of {dataset} ({error!r}). Run `vcbench fetch {dataset} --force`."
        ) from error
