"""Workers play batches of games, on local processes or on a Dask cluster, behind one interface."""
