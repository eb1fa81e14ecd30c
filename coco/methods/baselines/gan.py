"""Adversarial training of linear maps into one space. Vectors are rows, and x maps to xW."""

from collections.abc import Sequence

import numpy as np

BATCH = 32  # words a side
_DISCRIMINATOR_STEPS = 5
_DISCRIMINATOR_RATE = 0.1
_DROPOUT = 0.1
_LONGEST_STEP = 1.0  # of a map; one much longer would make `orthogonalise` diverge
_LEAK = np.float32(0.2)
# Smoothed labels for a batch: mapped words, then native ones.
_MAPPED = np.repeat(np.array([0.9, 0.1], np.float32), BATCH)[:, None]


class Discriminator:
    """Two leaky layers that say how likely a vector is to be mapped and not native."""

    def __init__(self, dimensions: int, hidden: int, rng: np.random.Generator) -> None:
        shapes = [(dimensions, hidden), (hidden, hidden), (hidden, 1)]
        self.weights = [(2 * rng.random((n, m), np.float32) - 1) * n**-0.5 for n, m in shapes]
        self.biases = [np.zeros(m, np.float32) for _, m in shapes]

    def learn(self, rows: np.ndarray, labels: np.ndarray, rate: float) -> None:
        """One step of gradient descent on the mean cross-entropy."""
        for layer, (below, error) in enumerate(self._backpropagate(rows, labels, rate)):
            self.weights[layer] -= below.T @ error
            self.biases[layer] -= error.sum(axis=0)

    def gradient(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The gradient of the mean cross-entropy with respect to `rows`."""
        _, error = self._backpropagate(rows, labels, 1)[0]
        return error @ self.weights[0].T

    def _backpropagate(
        self, rows: np.ndarray, labels: np.ndarray, scale: float
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each layer's input, and `scale` times the gradient at its output."""
        inputs, slopes = [rows], []
        for layer in (0, 1):
            sums = inputs[layer] @ self.weights[layer] + self.biases[layer]
            slopes.append(np.float32(sums > 0) * (1 - _LEAK) + _LEAK)
            inputs.append(sums * slopes[layer])
        logits = inputs[2] @ self.weights[2] + self.biases[2]
        errors = [(0.5 + 0.5 * np.tanh(logits / 2) - labels) * (scale / len(rows))]
        for layer in (1, 0):
            errors.insert(0, np.dot(errors[0], self.weights[layer + 1].T) * slopes[layer])
        return list(zip(inputs, errors, strict=True))


def orthogonalise(matrix: np.ndarray, beta: float) -> None:
    """W ← (1 + β)W − βWWᵀW, in place: a small step towards the nearest orthogonal matrix."""
    matrix += beta * (matrix - matrix @ (matrix.T @ matrix))


def map_gradients(
    rows: np.ndarray, there: np.ndarray, back: np.ndarray, error: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients for both maps, given the gradient `error` at `rows @ there @ back.T`."""
    return rows.T @ (error @ back), error.T @ (rows @ there)


class Game:
    """Maps that try to pass each source's words off as a target's, against one discriminator a target.

    Languages are positions in `vectors`. Language 0 defines the space, so its map must be the identity.
    """

    def __init__(
        self,
        vectors: Sequence[np.ndarray],
        sources: Sequence[int],
        targets: Sequence[int],
        maps: np.ndarray,
        hidden: int,
        rng: np.random.Generator,
    ) -> None:
        self.vectors, self.sources, self.targets, self.rng = vectors, sources, targets, rng
        self.maps = maps.astype(np.float32)
        self.discriminators = {target: Discriminator(maps.shape[1], hidden, rng) for target in targets}

    def play(self, rate: float, beta: float) -> None:
        """One round: five steps for every discriminator, then one for every map, with the labels flipped."""
        for target, discriminator in self.discriminators.items():
            for source in self._draw(self.sources, _DISCRIMINATOR_STEPS):
                _, batch = self._batch(source, target)
                batch *= self.rng.random(batch.shape, np.float32) >= _DROPOUT
                discriminator.learn(batch / (1 - _DROPOUT), _MAPPED, _DISCRIMINATOR_RATE)
        steps = np.zeros_like(self.maps)
        for source, target in zip(self.sources, self._draw(self.targets, len(self.sources)), strict=True):
            rows, batch = self._batch(source, target)
            error = self.discriminators[target].gradient(batch, 1 - _MAPPED)[:BATCH]
            there, back = map_gradients(rows, self.maps[source], self.maps[target], error)
            steps[source] += there
            steps[target] += back
        for matrix, step in zip(self.maps[1:], steps[1:], strict=True):
            matrix -= step * (rate / max(1, rate * float(np.linalg.norm(step)) / _LONGEST_STEP))
            orthogonalise(matrix, beta)

    def _draw(self, languages: Sequence[int], count: int) -> list[int]:
        return [languages[int(x * len(languages))] for x in self.rng.random(count)]

    def _batch(self, source: int, target: int) -> tuple[np.ndarray, np.ndarray]:
        """Some source words; and the same in the target's space, above as many of the target's own."""
        rows, native = (
            words[(self.rng.random(BATCH) * len(words)).astype(int)]
            for words in (self.vectors[source], self.vectors[target])
        )
        mapped = rows @ self.maps[source]
        return rows, np.concatenate([mapped @ self.maps[target].T if target else mapped, native])
