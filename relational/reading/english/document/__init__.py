"""The text as a whole.

enumerations, inference   categories that the text does not declare
story                     which sentences are clues, questions or neither
rules                     sentences that may change the rules
questions                 a question as a subject and the category that it asks for
"""
