"""The Supervised Directional Similarity Network (SDSN), its inputs and its training.

One network serves two uses. A ranker orders a corpus's words as hypernyms of any term, and is a method's run.
A grader gives single pairs a grade from 0 to 10, and is trained on a pair set. Each has a module that gathers its
inputs and a module that trains it. `settings` and `vectors` can be imported without loading torch or scipy.
"""
