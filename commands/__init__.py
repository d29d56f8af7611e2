"""The subcommands of `mapperlab`. Each imports the engine only when it runs."""
