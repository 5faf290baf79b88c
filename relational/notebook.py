"""`%load_ext relational`: the cell magics `%%prolog` and `%%puzzle`, for IPython and Jupyter."""
