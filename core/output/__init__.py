"""Split items, deal them into shards and write those safely."""
