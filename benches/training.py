"""Times a training step against CPU PyTorch, on one thread each, after checking that both take the same steps.

Build the Rust half with `cargo build --release --example training_speed`, and run this with a Python that
has PyTorch.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import harness  # First: it keeps the peer to one thread.
import torch
from torch import Tensor, nn
from torch.nn import functional

DRIVER = harness.PROGRAM.parent / "examples/training_speed"
LEARNING_RATE = 1e-3
INNER_STEPS = 3
BATCHES = 16

Loss = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Work:
    """A network and a radius, with the epochs that take each side a good fraction of a second."""

    network: str
    radius: float
    batch: int
    our_epochs: int
    peer_epochs: int
    target: float


WORKS = [
    Work("small", 0.0, 32, 10_000, 100, 10),
    Work("small", 0.1, 32, 4_000, 40, 10),
    Work("lenet", 0.0, 64, 40, 8, 2),
    Work("lenet", 0.1, 64, 12, 3, 2),
]


class ChannelsLast(nn.Module):
    """Flattens images with the channels innermost, as the Rust model does."""

    def forward(self, images: Tensor) -> Tensor:
        return images.permute(0, 2, 3, 1).flatten(1)


def dense(*sizes: int) -> list[nn.Module]:
    layers: list[nn.Module] = [layer for pair in zip(sizes, sizes[1:]) for layer in (nn.Linear(*pair), nn.ReLU())]
    return layers[:-1]


def build(network: str) -> tuple[nn.Sequential, Loss, tuple[int, ...], int]:
    """The model, its loss, the shape of an input and the number of outputs."""
    if network == "small":
        return nn.Sequential(*dense(10, 32, 16, 8, 1)), functional.mse_loss, (10,), 1
    # Pooling before ReLU is the same function, and with channels last it is PyTorch's fastest form.
    convolutions = [nn.Conv2d(1, 6, 5), nn.MaxPool2d(2), nn.ReLU(), nn.Conv2d(6, 16, 5), nn.MaxPool2d(2), nn.ReLU()]
    model = nn.Sequential(*convolutions, ChannelsLast(), *dense(256, 120, 84, 10))
    for module in convolutions[::3]:
        assert isinstance(module, nn.Conv2d)
        module.weight.data = module.weight.data.contiguous(memory_format=torch.channels_last)
    return model, functional.cross_entropy, (1, 28, 28), 10


def steepest(gradient: Tensor, size: float) -> Tensor:
    """The move whose root mean square length is `size` that gains most on a gradient."""
    return gradient.mul(size * math.sqrt(len(gradient)) / gradient.norm())


def train(model: nn.Module, loss: Loss, x: Tensor, y: Tensor, radius: float, batch: int, epochs: int) -> None:
    """Algorithm 1 with the repaired step, at order 2 in the Euclidean norm."""
    optimizer = torch.optim.Adam(model.parameters(), fused=True)
    batches = [rows for _ in range(epochs) for rows in torch.split(torch.randperm(len(x)), batch)]
    for step, rows in enumerate(batches):
        progress = (step + 0.5) / len(batches)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(1, 20 * progress) * (1 + math.cos(math.pi * progress)) / 2
        start, responses = x[rows], y[rows]
        moved = start
        for k in range(INNER_STEPS if radius else 0):
            moved = moved.detach().requires_grad_()
            (slope,) = torch.autograd.grad(loss(model(moved), responses), moved)
            moved = torch.lerp(moved.detach(), start + steepest(slope, radius / 2), 2 / (k + 2))
        outputs = model(moved)
        if radius:
            (slope,) = torch.autograd.grad(loss(outputs.detach(), responses.requires_grad_()), responses)
            responses = responses.detach() + steepest(slope, radius / 2)
        optimizer.zero_grad()
        torch.autograd.backward(loss(outputs, responses))
        optimizer.step()


def load(model: nn.Sequential, parameters: Tensor) -> Tensor:
    """Sets the model from parameters in the Rust order, and returns them in PyTorch's."""
    for layer in model:
        if isinstance(layer, (nn.Linear, nn.Conv2d)) and layer.bias is not None:
            count = layer.weight.numel() + layer.bias.numel()
            rows, parameters = parameters[:count].view(len(layer.bias), -1), parameters[count:]
            weight = layer.weight.data
            weight = weight.permute(0, 2, 3, 1) if isinstance(layer, nn.Conv2d) else weight
            weight.copy_(rows[:, :-1].reshape(weight.shape))
            layer.bias.data.copy_(rows[:, -1])
    return flatten(model)


def flatten(model: nn.Module) -> Tensor:
    return torch.cat([parameter.detach().flatten() for parameter in model.parameters()])


def run_ours(work: Work, examples: int, epochs: int, *check: str) -> harness.Run:
    return harness.time_command([DRIVER, work.network, *map(str, (work.radius, examples, work.batch, epochs)), *check])


def disagreement(work: Work) -> float:
    """How far apart ten steps on one batch leave the two sides, relative to how far they went."""
    ours = run_ours(work, work.batch, 10, "check").json
    model, loss, shape, outputs = build(work.network)
    after, before = (load(model, torch.tensor(ours[key])) for key in ("after", "before"))
    x, y = torch.tensor(ours["covariates"]).view(-1, *shape), torch.tensor(ours["responses"]).view(-1, outputs)
    train(model, loss, x, y, work.radius, work.batch, 10)
    return float((flatten(model) - after).norm() / (after - before).norm())


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    print(f"| network | radius | batch | ours | PyTorch {torch.__version__} | ratio | target | disagreement |")
    print("|---|--:|--:|--:|--:|--:|---|--:|")
    for work in WORKS:
        error = disagreement(work)
        assert error < 0.01, f"{work}: the two sides take different steps ({error})"
        model, loss, shape, outputs = build(work.network)
        x, y = torch.rand(BATCHES * work.batch, *shape), torch.rand(BATCHES * work.batch, outputs)
        seconds, _ = harness.time_peer(partial(train, model, loss, x, y, work.radius, work.batch, work.peer_epochs))
        peer = 1e6 * seconds / (BATCHES * work.peer_epochs)
        ours = 1e6 * run_ours(work, len(x), work.our_epochs).seconds / (BATCHES * work.our_epochs)
        outcome = f"{work.target:g}×, {'met' if peer >= work.target * ours else 'MISSED'}"
        times = f"{ours:.1f} µs | {peer:.0f} µs | {peer / ours:.1f}×"
        print(f"| {work.network} | {work.radius:g} | {work.batch} | {times} | {outcome} | {error:.0e} |", flush=True)


if __name__ == "__main__":
    main()
