signature ORDER = sig
  type t
  val compare : t * t -> order
end

structure IntOrder : ORDER = struct
  type t = int
  val compare = Int.compare
end
