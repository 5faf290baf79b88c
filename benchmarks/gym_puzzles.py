"""Print zebra puzzles from reasoning-gym's generator, as records for `reading.py`.

python benchmarks/gym_puzzles.py 3000 3060 > gym.jsonl
"""

import json
import sys
from random import Random

from reasoning_gym.logic.contrib.logic_puzzle.generate import generate_puzzle

if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:3])):
        houses, categories = 3 + seed % 4, 3 + seed // 4 % 3
        instance, puzzle = generate_puzzle(Random(seed), houses, categories)
        asked = instance["questions"][0]
        text = f"{puzzle}\n{asked['question']}"
        print(json.dumps({"id": seed, "text": text, "answers": [asked["answer"]]}))
