from fgt_dspy.files import destination as destination
