"""Pretrained Transformer models."""
