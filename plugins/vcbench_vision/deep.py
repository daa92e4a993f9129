"""Features from frozen vision transformers on Hugging Face."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vcbench import Array, ImageSource, InputError, read_image

_BATCH = 8
_MIDDLE = 0.75  # of the network's depth; its last layers have lost much of where things are


@dataclass
class Transformer:
    """Three parts, each of unit length: the pooled token, the last layer's mean patch, and an earlier
    layer's patches averaged in each cell of a `grid` x `grid` layout, which keeps local attributes.
    """

    model: str  # a name on Hugging Face, or a folder
    grid: int = 2
    size: int = 224
    precision: str = "auto"  # bfloat16 where the hardware has it, which is about three times as fast

    def check_parameters(self) -> None:
        if not (isinstance(self.grid, int) and isinstance(self.size, int) and self.grid >= 0 and self.size > 0):
            raise ValueError("grid and size must be whole numbers, and size above 0.")
        if self.precision not in ("auto", "float32", "bfloat16"):
            raise ValueError(f"precision must be auto, float32 or bfloat16, not {self.precision!r}.")
        if not (find_spec("torch") and find_spec("transformers")):
            raise ValueError('it needs PyTorch and Transformers. In a clone of vcbench, run: pip install ".[deep]"')

    def cache_key(self) -> dict[str, Any]:
        """A folder's weights may be replaced under the same name."""
        folder = Path(self.model).expanduser()
        files = sorted((each.name, each.stat().st_size, each.stat().st_mtime_ns) for each in folder.glob("*"))
        return {
            "model": self.model,
            "files": files,
            "grid": self.grid,
            "size": self.size,
            "precision": self.precision,
        }

    def transform(self, images: Sequence[ImageSource]) -> Array:
        return np.concatenate([self._describe(images[at : at + _BATCH]) for at in range(0, len(images), _BATCH)])

    def load(self) -> None:
        """The host calls it ahead of `transform`, so that extraction time leaves out the download."""
        _ = self._loaded

    @cached_property
    def _loaded(self) -> tuple[Any, Array, Array]:
        """The network, and the mean and deviation of the pixels that it was trained on."""
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        source = str(folder) if (folder := Path(self.model).expanduser()).is_dir() else self.model
        try:
            network = transformers.AutoModel.from_pretrained(source)
            # Only the settings: the processor itself would need torchvision.
            settings, _ = transformers.ImageProcessingMixin.get_image_processor_dict(source)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the model {self.model}: {error}") from error
        device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        precision = self.precision
        if precision == "auto":
            abilities = torch.cpu.get_capabilities() if device.type == "cpu" else {}
            precision = "bfloat16" if abilities.get("avx512_bf16") or abilities.get("amx_bf16") else "float32"
        network = getattr(network, "vision_model", network).to(device, getattr(torch, precision)).eval()
        return network, np.float32(settings["image_mean"]), np.float32(settings["image_std"])  # type: ignore[return-value]

    def _describe(self, images: Sequence[ImageSource]) -> Array:
        import torch
        from torch.nn import functional

        network, mean, deviation = self._loaded
        # The whole picture, squeezed: a crop could cut off the very part that is being compared.
        squares = [read_image(image).resize((self.size, self.size), Image.Resampling.BICUBIC) for image in images]
        pixels = torch.from_numpy((np.array(squares, np.float32) / 255 - mean) / deviation).permute(0, 3, 1, 2)
        side = self.size // network.config.patch_size
        with torch.inference_mode():
            output = network(pixels.to(next(network.parameters())), output_hidden_states=True)
            parts = [output.pooler_output.float(), output.last_hidden_state[:, -(side**2) :].float().mean(1)]
            if self.grid:
                patches = output.hidden_states[round(_MIDDLE * network.config.num_hidden_layers)][:, -(side**2) :]
                patches = functional.layer_norm(patches.float(), patches.shape[-1:]).mT.unflatten(2, (side, side))
                parts.append(functional.adaptive_avg_pool2d(patches, self.grid).flatten(1))
            return torch.cat([functional.normalize(part) for part in parts], 1).cpu().numpy()
