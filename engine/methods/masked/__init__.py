"""The methods that have a pretrained masked language model fill blanks. They share one loaded copy of it."""
