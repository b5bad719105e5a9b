from functools import partial

from distributed import Client, LocalCluster

from trickfold import hearts, random_card
from trickfold.simulation import hearts_trial, simulate


def test_cluster_simulation_matches_serial_result():
    trial = partial(hearts_trial, strategies=[hearts.cautious_card] + [random_card] * 3)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        assert simulate(trial, 1100, 5, client.get_executor()) == simulate(trial, 1100, 5)
