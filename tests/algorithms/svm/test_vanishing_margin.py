from algorithms import NuSVC
from tests.support.runs import last, preset_data


def test_a_margin_lost_in_rounding_is_given_up_after_few_leaps():
    steps = NuSVC(nu=0.01).steps(*preset_data("classify", "overlapping", 500))
    leaps = [step for step in steps if step.phase == "leap"]
    assert leaps[-1].status == "infeasible"
    assert "Raise ν" in leaps[-1].message
    assert len(leaps) <= 10


def test_chunking_gives_it_up_too():
    X, y = preset_data("classify", "overlapping", 500)
    final = last(NuSVC(nu=0.01, solver="chunking").steps(X, y))
    assert final.status == "infeasible"
    assert final.metrics["dual"] < -1e-18, "it chased the margin into the noise"


def test_a_very_thin_margin_is_still_found():
    final = last(NuSVC(nu=0.01).steps(*preset_data("classify", "overlapping")))
    assert final.status == "converged"
    assert final.metrics["errors"] == 0
    assert 0 < final.model.rho < 1e-8
