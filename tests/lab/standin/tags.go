package main

import (
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// copyTags does as pulumi-aws v6 does in its check, which gets no secrets: it repeats tags in an input tagsAll.
func (k kind) copyTags(inputs *structpb.Struct) {
	if tags := inputs.GetFields()["tags"]; strings.HasPrefix(k.token, "aws:") && tags.GetStructValue() != nil {
		inputs.Fields["tagsAll"] = tags
	}
}

// dropCopiedTags keeps that input from the Terraform provider, which makes its own. A null is no input to the bridge.
func dropCopiedTags(request proto.Message) {
	switch request := request.(type) {
	case *rpc.CheckRequest:
		if request.GetNews().GetFields()["tagsAll"].AsInterface() == nil {
			delete(request.GetNews().GetFields(), "tagsAll")
		}
	case *rpc.CreateRequest:
		delete(request.GetProperties().GetFields(), "tagsAll")
	case interface{ GetNews() *structpb.Struct }:
		delete(request.GetNews().GetFields(), "tagsAll")
	}
}
