"""`relational query`: consult a Prolog file, and print the answers of a goal."""

import sys
from argparse import REMAINDER, ArgumentParser, Namespace
from itertools import islice

from relational.cli.alarm import limited
from relational.cli.numbers import positive, seconds
from relational.cli.progress import showing_costs
from relational.cli.terminal import Exit, complain, use_utf8
from relational.engine.control import Clock
from relational.prolog.answers import Answer
from relational.prolog.errors import HaltError, PrologError
from relational.prolog.program import Output, Program, standard


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a Prolog program")
    parser.add_argument(
        "goal",
        metavar="GOAL",
        nargs="?",
        help="a query, such as 'append(X, Y, [a, b])'. With none, the file runs as a script",
    )
    parser.add_argument("--limit", metavar="N", type=positive, help="stop after N answers")
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=seconds, help="give up after this long"
    )
    parser.add_argument(
        "--fair", action="store_true", help="search pure predicates fairly, and plan their goals"
    )
    parser.add_argument(
        "--why", action="store_true", help="print each answer's proof, or why there is no answer"
    )
    parser.add_argument(
        "--json",
        action="store_true",
        help="print one line of JSON an answer, and what the program writes on standard error",
    )
    parser.add_argument(
        "--args", nargs=REMAINDER, default=[], help="the rest of the line is the flag argv"
    )


def run(options: Namespace) -> int:
    use_utf8()
    screen = _JsonLines() if options.json else _TopLevel()
    program = Program(screen.output, complain)
    program.set_arguments(options.args)
    found = 0
    try:
        with limited(options.timeout), showing_costs():
            if options.goal is None:
                return _run_script(program, options.file, screen)
            program.consult(options.file)
            answers = program.answers(options.goal, fair=options.fair, why=options.why)
            for answer in islice(answers, options.limit):
                screen.show(answer)
                found += 1
            screen.finish()
            answers.close()
    except HaltError as halt:
        screen.stop()
        return halt.status
    except PrologError as error:
        screen.stop()
        for line in str(error).split("\n"):
            complain(line)
        return Exit.BAD_INPUT
    except BaseException:
        screen.stop()
        raise
    if options.why and not (found or options.json):
        with Clock(options.timeout).enforced():
            if failure := program.why_not(options.goal):
                print(failure)
    return Exit.DONE if found else Exit.NO_ANSWER


def _run_script(program: Program, file: str, screen: "_TopLevel | _JsonLines") -> Exit:
    match program.run_script(file):
        case False:
            complain(f"{file}: the main goal failed.")
            return Exit.NO_ANSWER
        case None if not screen.has_written:
            complain(
                f"{file}: has nothing to run. Give a GOAL, or add :- initialization(main, main)."
            )
            return Exit.BAD_INPUT
    return Exit.DONE


class _TopLevel:
    """Answers with `;` between them and `.` after the last. Each waits for its mark."""

    def __init__(self) -> None:
        self.output = Output(self._write, sys.stdout.flush)
        self._is_waiting = self.has_written = False

    def _write(self, text: str) -> None:
        self.has_written = True
        sys.stdout.write(f" ;\n{text}" if self._is_waiting else text)
        self._is_waiting = False

    def _begin_line(self, text: str) -> None:
        self._write(f"\n{text}" if self.output.column else text)
        self.output.column = 0

    def show(self, answer: Answer) -> None:
        self._begin_line(f"{answer.proof}\n{answer}" if answer.proof else str(answer))
        self._is_waiting = True
        sys.stdout.flush()

    def stop(self) -> None:
        self._write("")

    def finish(self) -> None:
        if self._is_waiting:
            print(".")
            self._is_waiting = False
        else:
            self._begin_line("false.\n")


class _JsonLines:
    has_written = True

    def __init__(self) -> None:
        self.output = standard("stderr")

    def show(self, answer: Answer) -> None:
        print(answer.json(), flush=True)

    def stop(self) -> None:
        pass

    finish = stop
