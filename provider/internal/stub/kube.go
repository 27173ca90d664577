package stub

// FieldManager is the annotation of every Kubernetes object in the stand-in's stack. It is part of the stack format.
func FieldManager() Map { return Map{"pulumi.com/patchFieldManager": "kubenodes-86e0520bb1f45963"} }
