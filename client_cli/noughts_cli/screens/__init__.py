"""The full-screen client. Text from other people is only ever drawn as `Text`, never as markup."""
