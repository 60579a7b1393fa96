"""The reviewer of a `PlanLoop`'s runs, which may be with another vendor or at another address."""

import os

from loop.errors import InputError
from loop.providers.registry import ModelRegistry
from loop.providers.settings import Settings
from loop.readers.files import document, parse
from loop.records.calls import Model, ModelConfig, ReviewerConfig, split_model

KEY_VARIABLE = "PLANLOOP_REVIEWER_API_KEY"


class Reviewers:
    """The writer's key goes to the reviewer only if both are at the same place."""

    def __init__(
        self,
        model: str | Model | None,
        base_url: str | None,
        api_key: str | None,
        writer: ModelRegistry,
    ) -> None:
        theirs, self.given = writer.settings, model is not None
        vendor = split_model(model)[0] if isinstance(model, str) else None
        same_vendor = vendor == split_model(writer.given or "")[0]
        same_place = base_url == theirs.base_url and bool(base_url or same_vendor)
        two_addresses = base_url and theirs.base_url and not same_place
        settings = {
            "base_url": base_url,
            "api_key": api_key or (theirs.api_key if same_place else None),
            "key_variable": KEY_VARIABLE if two_addresses or os.environ.get(KEY_VARIABLE) else None,
            "timeout": theirs.timeout,
        }
        try:
            self.registry = ModelRegistry(model, parse(Settings, document(settings, "settings")))
        except InputError as error:
            raise InputError(f"reviewer: {error}") from None

    def added_to(self, config: ModelConfig, before: ReviewerConfig | None = None) -> ModelConfig:
        """The config with the reviewer that was given, or else with the one from `before`."""
        own_address = bool(self.registry.settings.base_url)
        if not (self.given or before):
            if own_address:
                raise InputError("--reviewer-base-url needs a model. Add --reviewer openai:NAME.")
            return config
        if before and not self.given and split_model(before.model)[0] == "python":
            raise InputError(f"This run was reviewed by {before.model}. Give a reviewer again.")
        name = self.registry.name(before.model if before else None)
        if before and name == before.model and before.own_address and not own_address:
            raise InputError("No log holds the --reviewer-base-url that was used. Give it again.")
        reviewer = ReviewerConfig(model=name, own_address=own_address)
        config = config.model_copy(update={"reviewer": reviewer})
        self.registry.config(name, config.of("review").budget)
        return config

    def open(self, config: ModelConfig) -> Model | None:
        """The model for a run's reviews, if it has any."""
        return self.registry.open(config.of("review")) if config.reviewer else None


def only_warns(config: ModelConfig) -> bool:
    """Whether the reviewer is the embedded model, which is too small for the job."""
    return bool(config.reviewer) and config.of("review").provider == "local"
