def listing(groups):
    return [{"id": name, "utterances": texts} for name, texts in groups.items()]


def names(pairs):
    return [(pair.a, pair.b) for pair in pairs]


def statuses(report):
    return {each.name: each.status for each in report.scans}
