using System;
using System.Collections.Generic;
using System.Linq;

namespace TerrainQuery
{
    public partial struct CrowdMember
    {
        /// <summary>Setting it is the same as <see cref="GoTo"/>.</summary>
        public Vec3d Goal { readonly get => goal; set => GoTo(value); }

        /// <summary>Sends it to a place, and no longer along a flow field.</summary>
        public void GoTo(Vec3d place) => (goal, HasGoal, field) = (place, true, default);

        /// <summary>Leaves it with no orders.</summary>
        public void Stop() => (HasGoal, field) = (false, default);
    }

    /// <summary>A crowd that keeps apart and takes turns at gaps. A member whose Speed is 0 is never steered.</summary>
    public sealed class CrowdSteering : TerrainHandle
    {
        /// <summary>A member holds only a field's number, so the fields are kept alive here.</summary>
        private readonly Dictionary<IntPtr, FlowField> fields = new();
        private readonly IntPtr[] numbers;

        public CrowdSteering(WalkableGround ground, int capacity, in CrowdSettings settings = default)
            : base(Make(ground, capacity, settings), ground) => numbers = new IntPtr[capacity];

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_crowd_steering(made);

        private static IntPtr Make(WalkableGround ground, int capacity, in CrowdSettings settings)
        {
            if (capacity < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(capacity), "A capacity cannot be negative.");
            }
            Native.terrain_make_crowd_steering(ground, capacity, settings, out IntPtr made);
            return made;
        }

        /// <summary>Sends a member along a field, which this crowd then keeps until the field is disposed of.</summary>
        public void Follow(ref CrowdMember member, FlowField field)
        {
            _ = (field ?? throw new ArgumentNullException(nameof(field))).Pointer;  // It throws if the field is disposed of.
            if (fields.TryAdd(field.Number, field))
            {
                ForgetDisposedFields();
            }
            member.field = field.Number;
        }

        /// <summary>Steers and moves everyone for a dt from 0 to 1, and counts the members that are lost.</summary>
        public int Step(Span<CharacterState> states, Span<CrowdMember> members, double dt)
        {
            using var addresses = new FieldAddresses(this, members);
            return Native.terrain_step_crowd(this, Arrays.Count(states.Length, members.Length), ref states.First(), ref members.First(), dt);
        }

        /// <summary>Only sets each input's velocity, for <c>MoveCharacters</c>.</summary>
        public int Steer(ReadOnlySpan<CharacterState> states, Span<CrowdMember> members, Span<CharacterInput> inputs, double dt)
        {
            using var addresses = new FieldAddresses(this, members);
            return Native.terrain_steer_crowd(this, Arrays.Count(states.Length, members.Length, inputs.Length), states.First(), ref members.First(), ref inputs.First(), dt);
        }

        private void ForgetDisposedFields()
        {
            foreach (FlowField gone in fields.Values.Where(each => each.IsDisposed).ToArray())
            {
                fields.Remove(gone.Number);
            }
        }

        /// <summary>Gives the members their fields' addresses, in place of the numbers, for the time of one call.</summary>
        private readonly ref struct FieldAddresses
        {
            private readonly Span<CrowdMember> members;
            private readonly IntPtr[] numbers;

            public FieldAddresses(CrowdSteering crowd, Span<CrowdMember> all)
            {
                numbers = crowd.numbers;
                members = all.Length <= numbers.Length
                    ? all
                    : throw new ArgumentException($"There are {all.Length} members, but the crowd's capacity is {numbers.Length}.");
                FlowField? field = null;
                for (int index = 0; index < members.Length; ++index)
                {
                    IntPtr number = numbers[index] = members[index].field;
                    if (number == default)
                    {
                        continue;
                    }
                    if (number != field?.Number && (!crowd.fields.TryGetValue(number, out field) || field.IsDisposed))
                    {
                        members = members[..index];
                        Dispose();
                        throw new InvalidOperationException($"Member {index} follows a flow field that is disposed of, or that only another crowd was given.");
                    }
                    members[index].field = field!.Pointer;
                }
            }

            public void Dispose()
            {
                for (int index = 0; index < members.Length; ++index)
                {
                    members[index].field = numbers[index];
                }
            }
        }
    }
}
