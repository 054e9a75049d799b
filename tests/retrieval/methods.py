from cbirlib.retrieval.registry import METHOD_FACTORIES

OFFLINE_METHODS = [
    name for name in METHOD_FACTORIES if name not in ("dinov2", "clip", "embeddings")
]
"""The named methods that describe any image without a neural network."""
