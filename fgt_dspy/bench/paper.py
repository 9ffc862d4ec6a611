"""The figures printed in "Can we only use guideline instead of shot in prompt?", for GPT-4-32k-0613.

They are the paper's, and are only ever shown marked as such.
"""

_COLUMNS = ("io", "cot", "few-shot-cot", "leap", "few-shot", "many-shot", "fgt")

# Tables 6 and 7. Five tasks go on with Table 3's APE and PromptAgent.
_BY_TASK = {
    "boolean_expressions": (0.877, 0.978, 0.973, 0.976, 0.877, 0.925, 1.0),
    "causal_judgement": (0.714, 0.75, 0.742, 0.727, 0.728, 0.75, 0.771, 0.740, 0.770),
    "date_understanding": (0.732, 0.767, 0.914, 0.9, 0.78, 0.79, 0.963),
    "disambiguation_qa": (0.802, 0.828, 0.807, 0.852, 0.786, 0.81, 0.973),
    "dyck_languages": (0.796, 0.834, 0.786, 0.54, 0.689, 0.737, 0.775),
    "formal_fallacies": (0.673, 0.754, 0.834, 0.816, 0.823, 0.786, 0.84),
    "geometric_shapes": (0.439, 0.395, 0.518, 0.588, 0.401, 0.652, 0.705, 0.445, 0.680),
    "hyperbaton": (0.77, 0.75, 0.967, 0.988, 0.73, 0.946, 0.979),
    "logical_deduction_five_objects": (0.652, 0.716, 0.834, 0.844, 0.593, 0.657, 0.925),
    "logical_deduction_seven_objects": (0.668, 0.668, 0.556, 0.596, 0.561, 0.599, 0.866),
    "logical_deduction_three_objects": (0.952, 0.936, 0.968, 1.0, 0.918, 0.877, 1.0),
    "movie_recommendation": (0.791, 0.796, 0.887, 0.92, 0.887, 0.973, 0.995),
    "multistep_arithmetic_two": (0.176, 0.872, 0.839, 0.924, 0.04, 0.059, 0.909),
    "navigate": (0.748, 0.684, 0.967, 0.984, 0.73, 0.797, 0.925),
    "object_counting": (0.679, 0.577, 0.973, 0.992, 0.62, 0.7, 0.989, 0.852, 0.888),
    "penguins_in_a_table": (0.715, 0.779, 0.963, 0.966, 0.816, 0.752, 0.963, 0.848, 0.962),
    "reasoning_about_colored_objects": (0.877, 0.877, 0.935, 0.94, 0.946, 0.888, 0.983),
    "ruin_names": (0.887, 0.898, 0.925, 0.876, 0.909, 0.92, 0.92),
    "salient_translation_error_detection": (0.695, 0.673, 0.679, 0.672, 0.711, 0.711, 0.711),
    "snarks": (0.797, 0.82, 0.909, 0.91, 0.879, 0.872, 0.8),
    "sports_understanding": (0.952, 0.941, 0.936, 0.944, 0.898, 0.93, 0.991),
    "temporal_sequences": (0.978, 0.967, 1.0, 1.0, 1.0, 1.0, 0.995, 0.992, 0.982),
    "tracking_shuffled_objects_five_objects": (0.337, 0.995, 1.0, 0.988, 0.348, 0.289, 1.0),
    "tracking_shuffled_objects_seven_objects": (0.395, 0.989, 1.0, 0.988, 0.241, 0.326, 1.0),
    "tracking_shuffled_objects_three_objects": (0.369, 0.989, 1.0, 1.0, 0.39, 0.364, 1.0),
    "web_of_lies": (0.641, 0.86, 1.0, 1.0, 0.855, 0.61, 0.914),
    "word_sorting": (0.711, 0.524, 0.828, 0.956, 0.796, 0.824, 0.722),
}
# Tables 1, 2 and 4, and the last rows of 6 and 7. The eighth figure is FGT without the process sentence.
_BY_GROUP = {
    "math": (0.681, 0.738, 0.876, 0.883, 0.675, 0.724, 0.895, 0.810),
    "logic": (0.669, 0.859, 0.884, 0.891, 0.674, 0.657, 0.939, 0.897),
    "context": (0.788, 0.787, 0.873, 0.873, 0.823, 0.884, 0.881, 0.872),
    "all": (0.697, 0.801, 0.879, 0.885, 0.702, 0.724, 0.912),
}

BY_TASK = {task: dict(zip((*_COLUMNS, "ape", "prompt-agent"), row, strict=False)) for task, row in _BY_TASK.items()}
TABLE_3_TASKS = tuple(task for task, figures in BY_TASK.items() if "ape" in figures)
BY_GROUP = {group: dict(zip((*_COLUMNS, "fgt-no-process"), row, strict=False)) for group, row in _BY_GROUP.items()}
# Table 5.
RATINGS = {
    "before gather": 83.97,
    "direct combine": 89.74,
    "gather level 1": 88.60,
    "gather level 2": 89.21,
    "gather level 3": 89.78,
}
