"""Speed and memory, as ratios against peers. `python3 -m scripts.benchmark` runs them; CI does not."""
