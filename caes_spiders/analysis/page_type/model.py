def type_scores(evidence, models):
    from caes_spiders.result import PAGE_TYPES

    return dict.fromkeys(PAGE_TYPES, 0.0)
