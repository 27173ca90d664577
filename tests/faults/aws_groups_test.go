package faults_test

import (
	"fmt"
	"path"
	"slices"
	"strconv"
)

type autoScalingGroup struct {
	Name      string   `xml:"AutoScalingGroupName"`
	Template  string   `xml:"LaunchTemplate>LaunchTemplateId"`
	Version   string   `xml:"LaunchTemplate>Version"`
	Instances []string `xml:"Instances>member>InstanceId"`
}

func (a *account) autoScalingGroups() []autoScalingGroup {
	var found struct {
		Groups []autoScalingGroup `xml:"DescribeAutoScalingGroupsResult>AutoScalingGroups>member"`
	}
	a.query("autoscaling", "DescribeAutoScalingGroups", &found)
	return found.Groups
}

// groups are the Auto Scaling groups and the launch templates.
func (a *account) groups(roleOfProfile map[string]string) (things []thing) {
	for _, group := range a.autoScalingGroups() {
		var version struct {
			Profile string `xml:"launchTemplateVersionSet>item>launchTemplateData>iamInstanceProfile>arn"`
		}
		a.query("ec2", "DescribeLaunchTemplateVersions", &version, "LaunchTemplateId", group.Template, "LaunchTemplateVersion.1", group.Version)
		var hooks struct {
			Names []string `xml:"DescribeLifecycleHooksResult>LifecycleHooks>member>LifecycleHookName"`
		}
		a.query("autoscaling", "DescribeLifecycleHooks", &hooks, "AutoScalingGroupName", group.Name)
		running := fmt.Sprintf("group %s of %d runs as %s", group.Name, len(group.Instances), roleOfProfile[path.Base(version.Profile)])
		things = append(things, thing{
			id: group.Name, nodes: len(group.Instances),
			facts:  append(slices.Repeat([]string{"hook of " + group.Name}, len(hooks.Names)), running),
			remove: a.later("autoscaling", "DeleteAutoScalingGroup", "AutoScalingGroupName", group.Name, "ForceDelete", "true"),
		})
	}
	var templates struct {
		Items []struct {
			ID   string `xml:"launchTemplateId"`
			Name string `xml:"launchTemplateName"`
		} `xml:"launchTemplates>item"`
	}
	a.query("ec2", "DescribeLaunchTemplates", &templates)
	for _, template := range templates.Items {
		things = append(things, thing{
			id: template.ID, facts: []string{"template " + template.Name},
			remove: a.later("ec2", "DeleteLaunchTemplate", "LaunchTemplateId", template.ID),
		})
	}
	return things
}

// scale does what an autoscaler does.
func (a *account) scale(size int) {
	for _, group := range a.autoScalingGroups() {
		a.query("autoscaling", "SetDesiredCapacity", nil, "AutoScalingGroupName", group.Name, "DesiredCapacity", strconv.Itoa(size))
	}
}
