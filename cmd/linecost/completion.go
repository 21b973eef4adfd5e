package main

import (
	"os"

	"github.com/spf13/cobra"

	"linecost/internal/source"
)

// complete offers a flag's values. candidates is given the arguments so far.
func complete(cmd *cobra.Command, flag string, candidates func(args []string) []string, directive cobra.ShellCompDirective) {
	err := cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		return candidates(args), directive | cobra.ShellCompDirectiveNoFileComp
	})
	if err != nil {
		panic(err) // The flag's name is misspelt in this package.
	}
}

func completeSession(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return sessionNames(nil), cobra.ShellCompDirectiveNoFileComp
}

func sessionNames([]string) []string {
	names := []string{"last"}
	w, err := openWorkspace()
	if err != nil {
		return names
	}
	infos, _ := w.Engine.Sessions()
	for _, info := range infos {
		if info.Name != "" {
			names = append(names, info.Name)
		}
		names = append(names, info.ID)
	}
	return names
}

func functionNames(args []string) []string {
	if len(args) == 0 {
		return nil
	}
	content, _ := os.ReadFile(args[0])
	var names []string
	for _, function := range source.Parse(args[0], source.NewText(string(content))).Functions {
		names = append(names, function.Name)
	}
	return names
}
