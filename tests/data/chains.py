"""Writes chains.json: small chains with ArviZ's diagnostics. Usage: python chains.py > chains.json"""

import json

import arviz as az
import numpy as np

rng = np.random.default_rng(1)


def autoregressive(chains: int, draws: int, correlation: float) -> np.ndarray:
    x = rng.normal(size=(chains, draws))
    for t in range(1, draws):
        x[:, t] += correlation * x[:, t - 1]
    return x.round(3)


def record(name: str, x: np.ndarray) -> str:
    return json.dumps({
        "name": name,
        "rhat": float(az.rhat(x)) if len(x) > 1 else None,
        "ess": float(az.ess(x, method="bulk")),
        "mcse": np.asarray(az.mcse(x, method="mean")).item(),
        "chains": x.round(3).tolist(),
    }, separators=(",", ":"))


cases = {
    "independent": autoregressive(4, 60, 0.0),
    "slow, odd length": autoregressive(3, 151, 0.9),
    "negative correlation": autoregressive(2, 100, -0.4),
    "strong negative correlation": autoregressive(2, 80, -0.9),
    "ties": autoregressive(4, 51, 0.5).round(),
    "indicator": (autoregressive(2, 70, 0.6) > 1) * 1.0,
    "different means": (autoregressive(3, 40, 0.3) + [[0], [0], [3]]).round(3),
    "different spreads": (autoregressive(2, 60, 0.0) * [[1], [6]]).round(3),
    "one chain": autoregressive(1, 101, 0.5),
    "four draws": autoregressive(2, 4, 0.0),
    "eleven draws": autoregressive(2, 11, 0.5),
}
print("[\n" + ",\n".join(record(name, x) for name, x in cases.items()) + "\n]")
