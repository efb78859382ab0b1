"""The contextual language models behind LM-Measure."""
