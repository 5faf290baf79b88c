"""SEND + MORE = MONEY, where each letter is a different digit."""

from functools import reduce

from relational import all_domaino, distincto, lall, num, run, var


def addition(words, total, digit):
    """True if the words add up to `total`. `digit` maps each letter to a variable."""

    def value(word):
        return reduce(lambda number, letter: 10 * number + digit[letter], word, num(0))

    return lall(
        all_domaino(list(digit.values()), range(10)),
        distincto(list(digit.values())),
        *(num(digit[word[0]]) != 0 for word in (*words, total)),
        sum(map(value, words)) == value(total),
    )


if __name__ == "__main__":
    digit = {letter: var() for letter in "SENDMORY"}
    for answer in run(0, digit, addition(["SEND", "MORE"], "MONEY", digit)):
        print("SEND + MORE = MONEY".translate({ord(k): str(v) for k, v in answer.items()}))
