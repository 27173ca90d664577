package awsfront

import "net/http"

// moto crashes on the removal of a role that a profile does not have, and a provider retries that for an hour.
func init() {
	fakes = append(fakes, func(front *Front) Handler {
		return func(w http.ResponseWriter, call *Call) bool {
			if call.Action != "RemoveRoleFromInstanceProfile" {
				return false
			}
			answer := front.Forward(call)
			if answer.Code == http.StatusInternalServerError {
				return Refuse(w, call, http.StatusNotFound, "NoSuchEntity", "The instance profile does not have this role.")
			}
			Relay(w, answer)
			return true
		}
	})
}
