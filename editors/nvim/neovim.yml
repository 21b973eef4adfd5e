# What selene may assume. lua-language-server checks the use of `vim` itself.
base: lua51
globals:
  vim:
    any: true
