"""The DeepMicrobes network on PyTorch's own LSTM, with the weights of a Diadem model: the peer of bench_network.py.

Prints one JSON object. Only the network is timed: not the start-up, the reading or the tokens, nor the first batch.
On a GPU the tokens are already on the card, and cuDNN computes in 16-bit floats.
"""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open

CHECKED_PAIRS = 16
DIRECTIONS = {"forward": "", "backward": "_reverse"}


def as_four_gates(coupled: Any) -> Any:
    """From candidate, forget, output to PyTorch's order. The input gate is 1 - sigmoid(f), which is sigmoid(-f)."""
    candidate, forget, output = coupled.chunk(3)
    return torch.cat([-forget, forget, candidate, output])


class Network:
    def __init__(self, path: Path, device: str, kind: Any) -> None:
        with safe_open(path, "pt") as file:  # type: ignore[no-untyped-call, unused-ignore]
            self.k = int(file.metadata()["network.k"])
            names = [name for name in file.keys() if name.startswith("network.")]  # noqa: SIM118
            weights = {name.removeprefix("network."): file.get_tensor(name).to(device) for name in names}
        if "embedding" not in weights:
            weights["embedding"] = weights.pop("embedding_bytes") * weights.pop("embedding_scales")
        self.embedding = weights.pop("embedding").to(kind).requires_grad_()
        size = weights["forward.initial_states"].shape[1]
        self.lstm = torch.nn.LSTM(self.embedding.shape[1], size, batch_first=True, bidirectional=True)
        gates = {}
        for ours, suffix in DIRECTIONS.items():
            gates[f"weight_ih_l0{suffix}"] = as_four_gates(weights.pop(f"{ours}.input_weights").T)
            gates[f"weight_hh_l0{suffix}"] = as_four_gates(weights.pop(f"{ours}.recurrent_weights").T)
            gates[f"bias_ih_l0{suffix}"] = as_four_gates(weights.pop(f"{ours}.bias"))
            gates[f"bias_hh_l0{suffix}"] = torch.zeros(4 * size)
        self.lstm.load_state_dict(gates)
        self.lstm.to(device, kind)
        self.weights = {name: tensor.to(kind, copy=True).requires_grad_() for name, tensor in weights.items()}

    def logits(self, tokens: Any) -> Any:
        weights = self.weights
        first = torch.stack([weights[f"{direction}.initial_states"] for direction in DIRECTIONS], 1)
        cell, state = first[:, :, None].expand(-1, -1, len(tokens), -1).contiguous()
        outputs, _ = self.lstm(torch.nn.functional.embedding(tokens, self.embedding, sparse=True), (state, cell))
        scores = torch.tanh(outputs @ weights["attention.hidden_weights"]) @ weights["attention.score_weights"]
        values = (scores.softmax(1).transpose(1, 2) @ outputs).flatten(1)
        for layer in "dense_1", "dense_2":
            values = torch.addmm(weights[f"{layer}.bias"], values, weights[f"{layer}.weights"]).relu()
        return torch.addmm(weights["output.bias"], values, weights["output.weights"])


def read_tokens(fastq: Path, count: int, k: int) -> Any:
    """Reads x positions, for reads of one length without N, and an even k."""
    with fastq.open("rb") as file:
        reads = [line.strip() for _, (_, line, _, _) in zip(range(count), zip(*[file] * 4))]
    codes = np.array([list(read.translate(bytes.maketrans(b"ACGT", bytes(range(4))))) for read in reads])
    words = np.lib.stride_tricks.sliding_window_view(codes, k, axis=1)
    places = 4 ** np.arange(k)
    halves = np.stack([words @ places[::-1], (3 - words) @ places]) >> k
    high, low = halves.max(0), halves.min(0)
    return torch.from_numpy(1 + high * (high + 1) // 2 + low)


def rate_after_first(step: Callable[..., Any], batches: list[tuple[Any, ...]]) -> tuple[float, Any]:
    """Rows a second, and the first batch's result. A GPU is waited for at the two ends alone."""
    wait = torch.cuda.synchronize if batches[0][0].is_cuda else torch.cpu.synchronize
    first = step(*batches[0])
    wait()
    start = time.perf_counter()
    for batch in batches[1:]:
        step(*batch)
    wait()
    return sum(len(batch[0]) for batch in batches[1:]) / (time.perf_counter() - start), first


def predict(network: Network, mates: list[Any], batch: int) -> tuple[float, Any]:
    """Pairs a second, and the first pairs' probabilities."""

    def step(first: Any, second: Any) -> Any:
        strands = torch.cat([first, second, first.flip(1), second.flip(1)])
        return network.logits(strands).float().softmax(1).view(4, len(first), -1).mean(0)

    with torch.inference_mode():
        return rate_after_first(step, list(zip(*(tokens.split(batch) for tokens in mates))))


def train(network: Network, tokens: Any, batch: int) -> float:
    """Reads a second. The labels are random, which costs the same."""
    optimisers = [
        torch.optim.SparseAdam([network.embedding]),
        torch.optim.Adam([*network.lstm.parameters(), *network.weights.values()], fused=True),
    ]

    def step(reads: Any) -> None:
        labels = torch.randint(len(network.weights["output.bias"]), (len(reads),), device=reads.device)
        with torch.autocast("cuda", torch.float16, enabled=reads.is_cuda):
            loss = torch.nn.functional.cross_entropy(network.logits(reads), labels)
        loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()

    return rate_after_first(step, [(reads,) for reads in tokens.split(batch)])[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("predict", "train"))
    parser.add_argument("model", type=Path)
    parser.add_argument("fastq", type=Path, nargs=2)
    parser.add_argument("--count", type=int, required=True, help="pairs to classify, or reads to train on")
    parser.add_argument("--batches", type=int, nargs="+", required=True, help="sizes to try; the fastest counts")
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    in_halves = options.device == "cuda" and options.job == "predict"  # training rounds as it goes
    network = Network(options.model, options.device, torch.float16 if in_halves else torch.float32)
    mates = [read_tokens(path, options.count, network.k).to(options.device) for path in options.fastq]
    result: dict[str, object] = {"version": torch.__version__}
    if options.job == "train":
        result["rate"] = max(train(network, mates[0], batch) for batch in options.batches)
    else:
        rates, probabilities = zip(*(predict(network, mates, batch) for batch in options.batches))
        result.update(rate=max(rates), probabilities=probabilities[0][:CHECKED_PAIRS].tolist())
    print(json.dumps(result))


if __name__ == "__main__":
    main()
