package main

import (
	"fmt"
	"path"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/structpb"
)

type forwarder struct {
	bridge  *grpc.ClientConn
	version string
	schema  *schema
	// kept says that the bridge serves later runs too.
	kept bool
}

func (f forwarder) handle(_ any, stream grpc.ServerStream) error {
	name, _ := grpc.MethodFromServerStream(stream)
	method := rpc.File_pulumi_provider_proto.Services().ByName("ResourceProvider").Methods().ByName(protoreflect.Name(path.Base(name)))
	if method == nil {
		return status.Error(codes.Unimplemented, name)
	}
	request, response := newMessage(method.Input()), newMessage(method.Output())
	if err := stream.RecvMsg(request); err != nil {
		return err
	}
	if method.Name() == "GetPluginInfo" {
		return stream.SendMsg(&rpc.PluginInfo{Version: f.version})
	}
	if method.Name() == "Cancel" && f.kept {
		return stream.SendMsg(response)
	}
	if method.Name() == "GetSchema" {
		text, err := f.schema.served(f.version)
		if err != nil {
			return err
		}
		return stream.SendMsg(&rpc.GetSchemaResponse{Schema: text})
	}
	k, err := retarget(request)
	if err != nil {
		return err
	}
	if check, ok := request.(*rpc.CheckRequest); ok {
		k.addDefaults(check.GetNews())
	}
	if strings.Contains(string(method.Name()), "Config") {
		eachStruct(request, wrapDefaultTags)
	}
	dropCopiedTags(request)
	eachStruct(request, k.toBridge)
	if err := f.schema.refuseUnknownProperties(k, request); err != nil {
		return err
	}
	if err := f.bridge.Invoke(stream.Context(), name, request, response); err != nil {
		return f.keepPartialState(stream.Context(), k, request, err)
	}
	eachStruct(response, k.fromBridge)
	if checked, ok := response.(*rpc.CheckResponse); ok {
		k.copyTags(checked.GetInputs())
	}
	if diff, ok := response.(*rpc.DiffResponse); ok && method.Name() == "DiffConfig" {
		replaceOnNewRegion(request.(*rpc.DiffRequest), diff)
	}
	return stream.SendMsg(response)
}

// replaceOnNewRegion does as pulumi-aws does.
func replaceOnNewRegion(request *rpc.DiffRequest, diff *rpc.DiffResponse) {
	before, after := request.GetOldInputs().GetFields()["region"], request.GetNews().GetFields()["region"]
	if before != nil && after != nil && !proto.Equal(unwrapSecret(before), unwrapSecret(after)) {
		diff.Changes, diff.Replaces = rpc.DiffResponse_DIFF_SOME, []string{"region"}
	}
}

func newMessage(descriptor protoreflect.MessageDescriptor) proto.Message {
	messageType, err := protoregistry.GlobalTypes.FindMessageByName(descriptor.FullName())
	if err != nil {
		panic(err)
	}
	return messageType.New().Interface()
}

// retarget puts the bridge's token in the request, and returns the kind that it is about, if any.
func retarget(request proto.Message) (kind, error) {
	message := request.ProtoReflect()
	var token string
	var fields []protoreflect.FieldDescriptor
	for _, name := range []protoreflect.Name{"type", "tok", "urn"} {
		if field := message.Descriptor().Fields().ByName(name); field != nil && message.Has(field) {
			fields = append(fields, field)
			if name != "urn" {
				token = message.Get(field).String()
			}
		}
	}
	if token == "" || strings.HasPrefix(token, "pulumi:providers:") {
		return kind{}, nil
	}
	k, ok := kindOf(token)
	if !ok {
		return k, fmt.Errorf("the lab's stand-in does not know %s; add it in tests/lab/standin", token)
	}
	for _, field := range fields {
		message.Set(field, protoreflect.ValueOfString(strings.Replace(message.Get(field).String(), token, k.bridgedToken(), 1)))
	}
	return k, nil
}

func eachStruct(message proto.Message, visit func(*structpb.Struct)) {
	message.ProtoReflect().Range(func(_ protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if inner, ok := value.Interface().(protoreflect.Message); ok {
			if properties, ok := inner.Interface().(*structpb.Struct); ok {
				visit(properties)
			}
		}
		return true
	})
}

func (k kind) addDefaults(inputs *structpb.Struct) {
	for name, value := range k.defaults {
		if inputs.Fields == nil {
			inputs.Fields = map[string]*structpb.Value{}
		}
		if inputs.Fields[name] == nil {
			inputs.Fields[name], _ = structpb.NewValue(value)
		}
	}
}
