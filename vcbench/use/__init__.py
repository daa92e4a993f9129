"""Put judgements to use: inspect them, rank items, predict new pairs and explain predictions."""
