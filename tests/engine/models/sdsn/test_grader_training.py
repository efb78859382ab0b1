import numpy as np
import torch

from kindof.engine.models.sdsn.grader_inputs import Examples
from kindof.engine.models.sdsn.grader_training import hinge, squared_error, train_with_early_stopping
from kindof.engine.models.sdsn.network import SDSN
from kindof.engine.models.sdsn.settings import GraderSettings


def test_the_lexicon_s_loss_spares_grades_within_four_of_the_label():
    grades = torch.tensor([6.0, 5, 4, 7])
    gold = torch.tensor([10.0, 10, 0, 0])
    assert hinge(grades, gold) == (0 + 9 + 0 + 33) / 4
    assert squared_error(grades, gold) == (16 + 25 + 16 + 49) / 4


def test_training_stops_when_patience_ends_and_keeps_the_best_epoch():
    network = SDSN(3, 4, 2)
    examples = Examples(np.eye(3, dtype=np.float32), np.array([[0, 1], [1, 2]]), None)
    settings = GraderSettings(batch=2, rate=1.0, epochs=5, patience=2)
    ratings = [0.1, 0.5, 0.4, 0.5, 0.9]
    grades_by_epoch = []

    def rate_epoch(epoch, loss):
        grades_by_epoch.append(examples.grades(network).tolist())
        return ratings[epoch - 1]

    assert train_with_early_stopping(network, examples, np.array([10.0, 0]), settings, rate_epoch) == 2
    assert len(grades_by_epoch) == 4
    assert examples.grades(network).tolist() == grades_by_epoch[1] != grades_by_epoch[3]
