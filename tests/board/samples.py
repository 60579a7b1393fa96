"""Tasks and plans for the board's tests."""

TASKS = [
    (
        "Fix the login timeout",
        "Sessions expire after five minutes on Safari, so users lose drafts.",
    ),
    ("Write the billing guide", "Explain invoices, refunds and tax numbers to new customers."),
    ("Upgrade PostgreSQL to 16.2", "Rehearse on staging, then move the production cluster."),
    ("Add a dark theme", "Follow the system setting and keep the contrast accessible."),
    ("Speed up image uploads", "Resize photos in the browser before sending them."),
]


def plan(giver="ana", taker="residents", *, operator="training", edge="teaches", action="teach"):
    return {
        "title": "Fix-it lessons",
        "summary": "Neighbours learn to mend kettles.",
        "operator": operator,
        "roles": [
            {"participant": giver, "role": "provider"},
            {"participant": taker, "role": "receiver"},
        ],
        "edges": [{"from": giver, "type": edge, "to": taker}],
        "stages": [{"number": 1, "action": action}],
    }
